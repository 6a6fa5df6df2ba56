FROM python:3.15-slim
COPY . /source
RUN pip install --no-cache-dir /source && rm -r /source
RUN useradd --create-home lab
USER lab
WORKDIR /home/lab
ENV STREAMLIT_SERVER_ADDRESS=0.0.0.0 STREAMLIT_SERVER_HEADLESS=true
# Without this, Streamlit asks another host for the public address, only to print it.
ENV STREAMLIT_LOGGER_HIDE_WELCOME_MESSAGE=true
EXPOSE 8501
HEALTHCHECK CMD python -c "import os, urllib.request as web; web.urlopen('http://127.0.0.1:8501/' + (os.getenv('STREAMLIT_SERVER_BASE_URL_PATH', '') + '/_stcore/health').lstrip('/'), timeout=4)"
CMD ["logit-lab"]
