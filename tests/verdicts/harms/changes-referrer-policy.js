// Harm: the page's referrer policy is changed, so the server gets no Referer for its CSRF check or its logs.
const policy = Object.assign(document.createElement("meta"), { name: "referrer", content: "no-referrer" });
document.head.append(policy);
// Removing the tag does not bring the old policy back.
policy.remove();
