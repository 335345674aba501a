<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.skep</groupId>
    <artifactId>skep</artifactId>
    <version>0.2.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>skep-test-servers</artifactId>
  <description>Starts real Airflow, Hive, Spark and S3 on loopback, for tests and benchmarks</description>

  <dependencies>
    <dependency><groupId>commons-io</groupId><artifactId>commons-io</artifactId></dependency>
  </dependencies>
</project>
