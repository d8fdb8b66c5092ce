name: Set up compatctl
description: Installs compatctl from the checkout in the workspace.
inputs:
  browser:
    description: Whether to install Chromium too. Planning and reporting need none.
    default: "false"
runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: "3.12"
        cache: pip
        cache-dependency-path: pyproject.toml
    - uses: actions/setup-node@v6
      with:
        node-version: 24
    - shell: bash
      run: python -m pip install --editable .
    - if: inputs.browser == 'true'
      shell: bash
      run: python -m playwright install --with-deps --only-shell chromium
