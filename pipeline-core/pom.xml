<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.skep</groupId>
    <artifactId>skep</artifactId>
    <version>0.2.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>skep-pipeline-core</artifactId>
  <description>Pipelines: YAML, periods, planning, runner, ledger and scheduler</description>

  <dependencies>
    <dependency><groupId>dev.skep</groupId><artifactId>skep-hiveql</artifactId></dependency>
    <dependency><groupId>dev.skep</groupId><artifactId>skep-store</artifactId></dependency>
    <dependency><groupId>dev.skep</groupId><artifactId>skep-store</artifactId><version>${project.version}</version><type>test-jar</type><scope>test</scope></dependency>
    <dependency><groupId>commons-io</groupId><artifactId>commons-io</artifactId></dependency>
    <dependency><groupId>org.yaml</groupId><artifactId>snakeyaml</artifactId><version>2.7</version></dependency>
    <dependency><groupId>org.quartz-scheduler</groupId><artifactId>quartz</artifactId><version>2.5.2</version></dependency>
    <dependency><groupId>com.fasterxml.jackson.core</groupId><artifactId>jackson-databind</artifactId></dependency>
    <dependency><groupId>dev.skep</groupId><artifactId>skep-test-servers</artifactId><scope>test</scope></dependency>
  </dependencies>
</project>
