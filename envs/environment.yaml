name: twostep
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python >=3.11
  - pip
  # Snakemake is not on conda-forge, so the locked PyPI releases serve here too.
  - pip:
      - -r requirements.lock
