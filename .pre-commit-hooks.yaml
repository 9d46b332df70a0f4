- id: sumwise
  name: sumwise
  description: Prove or refute each step of the derivations in LaTeX, Markdown and notebooks
  entry: sumwise check
  language: rust
  files: (?i)\.(drv|tex|sty|md|markdown|rmd|qmd|ipynb|rst)$
  # A change to one file's macros can break the steps of another, so the whole repository is checked.
  pass_filenames: false
