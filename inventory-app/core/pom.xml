<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.locktrial</groupId>
    <artifactId>inventory-app</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>inventory-core</artifactId>
  <description>Stock and purchase logic. It needs no Spring context.</description>

  <properties>
    <module.name>dev.locktrial.inventory</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.locktrial</groupId>
      <artifactId>lock-redis</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.locktrial</groupId>
      <artifactId>lock-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.locktrial</groupId>
      <artifactId>lock-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
