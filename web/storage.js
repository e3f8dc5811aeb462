// Files in IndexedDB, each under its path.

/** @typedef {{ path: string, modified: number, blob: Blob }} Entry */

const STORE = "files";
/** @type {Promise<IDBDatabase> | undefined} */
let opened;

/** @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>} */
function answer(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** A blob's bytes stay on the disk until they are asked for.
 * @returns {Promise<Entry[]>} */
export async function storedFiles() {
  const request = indexedDB.open("teem", 1);
  request.onupgradeneeded = () => request.result.createObjectStore(STORE, { keyPath: "path" });
  opened = answer(request);
  return answer((await opened).transaction(STORE).objectStore(STORE).getAll());
}

/** @param {string} path
 * @param {Blob | undefined} blob
 * @param {number} modified */
async function write(path, blob, modified) {
  if (!opened) return;
  const transaction = (await opened).transaction(STORE, "readwrite");
  const files = transaction.objectStore(STORE);
  if (blob) files.put({ path, modified, blob });
  else files.delete(path);
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}

/** With no blob, the file is removed. A page that has not asked for its files stores none.
 * @param {string} path
 * @param {Blob | undefined} blob
 * @param {number} modified */
export function store(path, blob, modified) {
  const written = write(path, blob, modified);
  // Nobody waits for the copy of a download.
  written.catch(() => {});
  return written;
}
