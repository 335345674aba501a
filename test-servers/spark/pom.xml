<?xml version="1.0" encoding="UTF-8"?>
<!-- The jars of the Spark that tests and benchmarks start. install-spark resolves them; this is no module of the build. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.skep</groupId>
  <artifactId>skep-test-spark</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <properties><spark.version>4.2.0</spark.version></properties>
  <dependencies>
    <dependency><groupId>org.apache.spark</groupId><artifactId>spark-sql_2.13</artifactId><version>${spark.version}</version></dependency>
    <dependency><groupId>org.apache.spark</groupId><artifactId>spark-hive_2.13</artifactId><version>${spark.version}</version></dependency>
    <dependency><groupId>org.apache.spark</groupId><artifactId>spark-connect_2.13</artifactId><version>${spark.version}</version></dependency>
  </dependencies>
</project>
