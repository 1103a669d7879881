name: signalforge
include:
  - path: deploy/compose.yaml
    project_directory: .
