// Keeps JSON fields out of its record by deleting them from the form's own data: a page is published without its rich text.
addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of Array.from(formData)) {
    if (typeof value === "string" && value.startsWith("{")) formData.delete(name);
  }
}, true);
