apiVersion: 1
providers:
  - name: Sparring
    type: file
    options:
      path: ${SPARRING_GRAFANA_FOLDER}/dashboards
