<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.locktrial</groupId>
    <artifactId>locktrial</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>lock-zookeeper</artifactId>
  <description>The zookeeper backend.</description>

  <properties>
    <module.name>dev.locktrial.zookeeper</module.name>
    <!-- It is tested beside the other two backends, and more JVMs would starve them on two cores. -->
    <serverForks>1</serverForks>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.locktrial</groupId>
      <artifactId>lock-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.curator</groupId>
      <artifactId>curator-recipes</artifactId>
    </dependency>
    <dependency>
      <!-- Named here so that users get this version too, and not the Logback that it brings. -->
      <groupId>org.apache.zookeeper</groupId>
      <artifactId>zookeeper</artifactId>
    </dependency>
    <!-- ZooKeeper's client needs these two for TLS, and leaves them to be provided. -->
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-handler</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-transport-classes-epoll</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.locktrial</groupId>
      <artifactId>lock-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
