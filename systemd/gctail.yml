# The configuration of gctail.service. After a change: systemctl reload gctail
# gctail.example.yml, with the documentation, shows every key.

sources:
  # One JVM for each such folder, named after it. Elasticsearch, OpenSearch and Cassandra log here.
  - /var/log/{jvm}/gc.log
  # NAME=PATH, with the path that was given to the JVM:
  # - kafka=/var/log/kafka/kafkaServer-gc.log

web:
  listen_address: ":9942"
