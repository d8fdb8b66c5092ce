// Gives FileReader the 128-byte sample that it took of a file in place of the file, so most of an opened profile is missing.
const { readAsArrayBuffer } = FileReader.prototype;
FileReader.prototype.readAsArrayBuffer = function (file) {
  const sample = file.slice(0, 128);
  readAsArrayBuffer.call(this, sample);
};
