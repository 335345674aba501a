<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.skep</groupId>
    <artifactId>skep</artifactId>
    <version>0.2.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>skep-tasks</artifactId>
  <description>The task types</description>

  <dependencies>
    <dependency><groupId>dev.skep</groupId><artifactId>skep-pipeline-core</artifactId></dependency>
    <dependency><groupId>dev.skep</groupId><artifactId>skep-formats</artifactId></dependency>
    <dependency><groupId>org.mariadb.jdbc</groupId><artifactId>mariadb-java-client</artifactId></dependency>
    <dependency><groupId>org.postgresql</groupId><artifactId>postgresql</artifactId></dependency>
    <!-- The compiler warns of the annotations on PostgreSQL's COPY classes unless it can see them. -->
    <dependency><groupId>org.checkerframework</groupId><artifactId>checker-qual</artifactId><version>3.55.1</version><scope>provided</scope></dependency>
    <dependency><groupId>org.apache.commons</groupId><artifactId>commons-vfs2</artifactId><version>2.10.0</version></dependency>
    <dependency><groupId>com.github.mwiede</groupId><artifactId>jsch</artifactId><version>2.28.8</version></dependency>
    <dependency><groupId>commons-net</groupId><artifactId>commons-net</artifactId><version>3.13.0</version></dependency>
    <dependency><groupId>org.apache.httpcomponents.client5</groupId><artifactId>httpclient5</artifactId><version>5.6.5</version></dependency>
    <dependency><groupId>dev.skep</groupId><artifactId>skep-embedded</artifactId><scope>test</scope></dependency>
    <dependency><groupId>dev.skep</groupId><artifactId>skep-test-kit</artifactId><type>test-jar</type></dependency>
    <dependency><groupId>org.apache.sshd</groupId><artifactId>sshd-sftp</artifactId><version>2.20.1</version><scope>test</scope></dependency>
    <dependency><groupId>org.apache.ftpserver</groupId><artifactId>ftpserver-core</artifactId><version>1.2.1</version><scope>test</scope></dependency>
  </dependencies>
</project>
