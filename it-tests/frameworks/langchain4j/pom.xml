<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.holdfire</groupId>
    <artifactId>holdfire-it-tests</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>holdfire-it-langchain4j</artifactId>
  <name>Holdfire tests: langchain4j</name>
  <description>LangChain4j, and its agentic and MCP modules.</description>

  <properties>
    <langchain4j.version>1.24.0</langchain4j.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.holdfire</groupId>
      <artifactId>holdfire-it-turns</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.langchain4j</groupId>
      <artifactId>langchain4j</artifactId>
      <version>${langchain4j.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.langchain4j</groupId>
      <artifactId>langchain4j-open-ai</artifactId>
      <version>${langchain4j.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.20</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- The agentic and MCP modules go with this version. -->
    <profile>
      <id>on-1.19</id>
      <properties>
        <langchain4j.version>1.19.0</langchain4j.version>
        <it.sources>src/modules/java</it.sources>
      </properties>
      <dependencies>
        <dependency>
          <groupId>dev.langchain4j</groupId>
          <artifactId>langchain4j-core</artifactId>
          <version>${langchain4j.version}</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>dev.langchain4j</groupId>
          <artifactId>langchain4j-agentic</artifactId>
          <version>1.19.0-beta29</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>dev.langchain4j</groupId>
          <artifactId>langchain4j-mcp</artifactId>
          <version>1.18.1-beta28</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
