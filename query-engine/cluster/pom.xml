<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.skep</groupId>
    <artifactId>skep</artifactId>
    <version>0.2.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>skep-cluster</artifactId>
  <description>The hive and spark engines: staging, publishing and partition versions on a cluster</description>

  <dependencies>
    <dependency><groupId>dev.skep</groupId><artifactId>skep-pipeline-core</artifactId></dependency>
    <dependency><groupId>dev.skep</groupId><artifactId>skep-formats</artifactId></dependency>
    <dependency><groupId>commons-io</groupId><artifactId>commons-io</artifactId></dependency>
  </dependencies>
</project>
