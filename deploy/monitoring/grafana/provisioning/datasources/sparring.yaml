apiVersion: 1
datasources:
  - name: Sparring
    uid: sparring
    type: prometheus
    access: proxy
    url: ${SPARRING_PROMETHEUS_URL}
    isDefault: true
    jsonData: {timeInterval: 5s}
