site_name: flekta
site_description: Analyse text in inflected languages, and categorise documents by what it finds.
strict: true
use_directory_urls: false
theme:
  name: readthedocs
  highlightjs: false  # It would be fetched from another site.
extra_css: [style.css]
markdown_extensions:
  - toc:
      permalink: true
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - Start: index.md
  - Guide:
      - Analyse text: guide/analyse.md
      - Find phrases: guide/chunks.md
      - Key terms and search: guide/terms.md
      - Czech: guide/czech.md
      - English: guide/english.md
      - Turkish: guide/turkish.md
      - Install a language: guide/languages.md
      - Read your files: guide/files.md
      - Train a categoriser: guide/categorise.md
      - Start with few or no labels: guide/few-labels.md
      - Find wrong labels: guide/audit.md
      - Classify documents: guide/classify.md
      - Serve a model: guide/serve.md
      - Deploy the service: guide/deploy.md
      - Watch for drift: guide/drift.md
      - Evaluate a model: guide/evaluate.md
      - Choose features: guide/features.md
      - Use word meaning: guide/meaning.md
      - Compare methods: guide/compare.md
      - Export to Weka: guide/export.md
      - Process large inputs: guide/large-inputs.md
      - Use another analyser: guide/backends.md
      - Train an analyser: guide/train-analyser.md
      - Write a plugin: guide/plugins.md
  - Reference:
      - Commands: reference/commands.md
      - Python: reference/python.md
      - Hooks and plugin API: reference/hooks.md
      - Output formats: reference/formats.md
      - Model file: reference/model-file.md
  - Results:
      - Data and peers: results/method.md
      - Czech: results/czech.md
      - Turkish: results/turkish.md
      - Other languages: results/languages.md
      - Trained analysers: results/trainable.md
      - Categorisation: results/categorisation.md
      - Few labels: results/few-labels.md
      - Word meaning: results/meaning.md
      - Models of release 0.1.0: results/upgrade.md
      - Key terms and search: results/terms.md
      - Speed and memory: results/speed.md
      - Drift: results/drift.md
      - The service: results/service.md
      - Cluster: results/cluster.md
      - Studies, UDPipe and Weka: results/tools.md
      - The two papers: results/papers.md
  - Internals: internals.md
