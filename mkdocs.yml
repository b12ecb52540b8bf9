# Zensical reads this. Build with `make docs`, which first fits the pages' links to the site.
site_name: Callwright
use_directory_urls: false

theme:
  font: false
  features:
    - content.code.copy
    - navigation.footer
    - navigation.indexes
    - navigation.tabs
    - search.highlight
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
    - media: "(prefers-color-scheme: dark)"
      scheme: slate

extra:
  generator: false
  polyfills: [assets/from-disk.js]

# Only what a repository's viewer renders too, with the same anchors.
markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - tables
  - toc:
      permalink: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}

nav:
  - Home: index.md
  - Tutorial:
      - tutorial/index.md
      - tutorial/1-first-tool.md
      - tutorial/2-more-tools.md
      - tutorial/3-approval.md
      - tutorial/4-documents.md
      - tutorial/5-serving.md
      - tutorial/6-testing.md
  - 教程:
      - zh/tutorial/index.md
      - zh/tutorial/1-first-tool.md
      - zh/tutorial/2-more-tools.md
      - zh/tutorial/3-approval.md
      - zh/tutorial/4-documents.md
      - zh/tutorial/5-serving.md
      - zh/tutorial/6-testing.md
  - Guides:
      - guides/many-users.md
      - guides/batch.md
      - guides/office.md
      - guides/safe-by-default.md
  - Topics:
      - Build:
          - agents.md
          - tools.md
          - toolkit.md
          - models.md
          - local-model.md
          - small-models.md
      - Office work:
          - documents.md
          - knowledge.md
          - tables.md
          - memory.md
      - Code:
          - scripts.md
          - python.md
          - skills.md
      - Long tasks:
          - strategies.md
          - long-tasks.md
          - tool-search.md
          - capabilities.md
      - Depend on it:
          - journal.md
          - guarantee.md
          - provenance.md
          - faults.md
          - testing.md
          - eval.md
      - In an application:
          - applications.md
          - conversation.md
          - batches.md
      - Run it:
          - serving.md
          - page.md
          - tracing.md
          - cluster.md
      - Connect:
          - openapi.md
          - mcp.md
          - a2a.md
          - ag-ui.md
          - migration.md
  - Reference:
      - Public names: reference.md
      - Signatures:
          - reference/callwright.md
          - reference/capabilities.md
          - reference/toolkit.md
          - reference/testing.md
          - reference/server.md
          - reference/cluster.md
          - reference/events.md
          - reference/errors.md
          - reference/compat.md
          - reference/others.md
      - cli.md
      - format.md
      - performance.md
      - comparison.md
      - architecture.md
  - Limits: limits.md
