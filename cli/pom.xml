<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.skep</groupId>
    <artifactId>skep</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>skep-cli</artifactId>
  <description>Commands, wiring and the distribution</description>

  <dependencies>
    <dependency><groupId>dev.skep</groupId><artifactId>skep-embedded</artifactId></dependency>
    <dependency><groupId>dev.skep</groupId><artifactId>skep-tasks</artifactId></dependency>
    <dependency><groupId>info.picocli</groupId><artifactId>picocli</artifactId><version>4.7.7</version></dependency>
    <dependency><groupId>org.jline</groupId><artifactId>jline</artifactId><version>4.6.0</version></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId></dependency>
    <dependency><groupId>com.tngtech.archunit</groupId><artifactId>archunit</artifactId><version>1.5.1</version><scope>test</scope></dependency>
  </dependencies>
</project>
