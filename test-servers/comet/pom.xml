<?xml version="1.0" encoding="UTF-8"?>
<!-- Comet, and the newest Spark that it supports. install-comet resolves them; this is no module of the build. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.skep</groupId>
  <artifactId>skep-test-comet</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency><groupId>org.apache.spark</groupId><artifactId>spark-sql_2.13</artifactId><version>4.1.4</version></dependency>
    <dependency>
      <groupId>org.apache.datafusion</groupId><artifactId>comet-spark-spark4.1_2.13</artifactId><version>1.2.0</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
  </dependencies>
</project>
