/**
 * Imports a module from the text of it and its dependencies, which so arrive as one file.
 * @param {Record<string, string>} sources by path in `frontend/`
 * @param {string} entry
 * @param {string} baseUrl from which the modules that `sources` lacks are fetched
 */
export function loadModules(sources, entry, baseUrl = "") {
  /** @type {Record<string, string>} */
  const urls = {};
  /** @type {(name: string) => string} */
  const getUrl = (name) => {
    if (!(name in sources)) return baseUrl + name;
    const imports = /(?<= from |await import\()"\.\/([\w/-]+\.js)"/g;
    const resolveImports = () => sources[name].replace(imports, (_, other) => `"${getUrl(other)}"`);
    urls[name] ??= URL.createObjectURL(new Blob([resolveImports()], { type: "text/javascript" }));
    return urls[name];
  };
  return import(getUrl(entry));
}
