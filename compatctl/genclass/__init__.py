"""All that is particular to GenClass. The rest of the package sees it as an `Extension`."""
