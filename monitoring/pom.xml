<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.skep</groupId>
    <artifactId>skep</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>skep-monitoring</artifactId>
  <description>Metrics, doctor, alerts, the REST API and the dashboard</description>

  <dependencies>
    <dependency><groupId>dev.skep</groupId><artifactId>skep-pipeline-core</artifactId></dependency>
  </dependencies>
</project>
