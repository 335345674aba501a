<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.skep</groupId>
    <artifactId>skep</artifactId>
    <version>0.2.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>skep-embedded</artifactId>
  <description>The embedded engine: catalog, warehouse files, commits, HiveQL on DuckDB</description>

  <dependencies>
    <dependency><groupId>dev.skep</groupId><artifactId>skep-pipeline-core</artifactId></dependency>
    <dependency><groupId>dev.skep</groupId><artifactId>skep-formats</artifactId></dependency>
    <dependency><groupId>net.sf.opencsv</groupId><artifactId>opencsv</artifactId><version>2.3</version></dependency>
    <dependency><groupId>commons-io</groupId><artifactId>commons-io</artifactId></dependency>
    <!-- The metastore's protocol without Hadoop. Release 3 needs Java 25. Thrift's own dependencies are for HTTP. -->
    <dependency><groupId>io.trino.hive</groupId><artifactId>hive-thrift</artifactId><version>2</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
    <dependency><groupId>org.apache.thrift</groupId><artifactId>libthrift</artifactId><version>0.19.0</version>
      <exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>
    </dependency>
    <dependency><groupId>dev.skep</groupId><artifactId>skep-test-kit</artifactId><type>test-jar</type></dependency>
    <dependency><groupId>dev.skep</groupId><artifactId>skep-hadoop</artifactId><type>pom</type></dependency>
    <dependency><groupId>dev.skep</groupId><artifactId>skep-hive-functions</artifactId><type>pom</type></dependency>
  </dependencies>
</project>
