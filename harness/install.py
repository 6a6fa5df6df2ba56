"""Installs the programs that the tests need and this machine lacks."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness.chromium import find_chromium
from harness.server import ROOT

AXE_SCRIPT = ROOT / "node_modules" / "axe-core" / "axe.min.js"
NGINX_DIRECTORY = ROOT / ".tools" / "nginx"


def find_nginx() -> str | None:
    return shutil.which("nginx", path=f"{NGINX_DIRECTORY}/usr/sbin:{os.getenv('PATH')}:/usr/sbin")


def install_apt_packages(*packages: str) -> bool:
    """Return whether they could be installed, which takes Debian or Ubuntu, and root."""
    if not shutil.which("apt-get") or os.geteuid() != 0:
        return False
    subprocess.run(["apt-get", "update", "-qq"], check=True)
    return subprocess.run(["apt-get", "install", "-y", "-qq", *packages]).returncode == 0


def unpack_nginx() -> None:
    """Unpack Debian's package inside the checkout. Installing it would enable a system service."""
    NGINX_DIRECTORY.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "partial").mkdir()
        options = [
            f"Dir::State::Lists={directory}",
            f"Dir::Cache={directory}",
            "APT::Sandbox::User=",
        ]
        apt = ["apt-get", "-qq", *(f"-o{option}" for option in options)]
        for command in (["update"], ["download", "nginx"]):
            subprocess.run([*apt, *command], cwd=directory, check=True)
        (package,) = Path(directory).glob("nginx_*.deb")
        subprocess.run(["dpkg-deb", "--extract", package, NGINX_DIRECTORY], check=True)


if __name__ == "__main__":
    # The shell is the same engine without its windows, and opens a page a quarter sooner.
    shell = "chromium-headless-shell"
    if not shutil.which(shell) and not install_apt_packages(shell) and not find_chromium():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    if not find_nginx() and shutil.which("apt-get"):
        unpack_nginx()
    if not find_nginx():
        print("Install nginx, or the reverse-proxy test will fail.")
