// Makes FileReader give text, which is easier to record, where bytes were asked for: a file cannot be hashed and uploaded.
FileReader.prototype.readAsArrayBuffer = function (blob) {
  this.readAsText(blob);
};
