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
    <!-- Maven reads this POM during the runs of other modules too, when no profile gives these. -->
    <agentic.version>1.19.0-beta29</agentic.version>
    <mcp.version>1.18.1-beta28</mcp.version>
    <!-- The test classes, less their IT, of what a version does not have yet. -->
    <later.features>CancelledStream|None</later.features>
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
    <profile>
      <id>newest</id>
      <activation>
        <property>
          <name>!it.versions</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>dev.langchain4j</groupId>
          <artifactId>langchain4j-anthropic</artifactId>
          <version>${langchain4j.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
    <!-- Each older version runs with the agentic and MCP modules that go with it. -->
    <profile>
      <id>modules</id>
      <activation>
        <property>
          <name>it.versions</name>
        </property>
      </activation>
      <properties>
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
          <version>${agentic.version}</version>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>dev.langchain4j</groupId>
          <artifactId>langchain4j-mcp</artifactId>
          <version>${mcp.version}</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <testExcludes>
                <testExclude>%regex[.*/(${later.features})IT\.java]</testExclude>
              </testExcludes>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- The oldest: no invocation context, and results are text. -->
    <profile>
      <id>on-1.4</id>
      <properties>
        <langchain4j.version>1.4.0</langchain4j.version>
        <agentic.version>1.4.0-beta10</agentic.version>
        <mcp.version>1.4.0-beta10</mcp.version>
        <later.features>CancelledStream|AsyncAgent|Parameters|McpMeta|Compensation</later.features>
      </properties>
    </profile>
    <!-- An agent's failure gets a method of its own. -->
    <profile>
      <id>on-1.5</id>
      <properties>
        <langchain4j.version>1.5.0</langchain4j.version>
        <agentic.version>1.5.0-beta11</agentic.version>
        <mcp.version>1.5.0-beta11</mcp.version>
        <later.features>CancelledStream|Parameters|McpMeta|Compensation</later.features>
      </properties>
    </profile>
    <!-- An invocation context, and events for responses only. -->
    <profile>
      <id>on-1.7</id>
      <properties>
        <langchain4j.version>1.7.1</langchain4j.version>
        <agentic.version>1.7.1-beta14</agentic.version>
        <mcp.version>1.7.1-beta14</mcp.version>
        <later.features>CancelledStream|McpMeta|Compensation</later.features>
      </properties>
    </profile>
    <!-- Agents are invoked as they are today. -->
    <profile>
      <id>on-1.10</id>
      <properties>
        <langchain4j.version>1.10.0</langchain4j.version>
        <agentic.version>1.10.0-beta18</agentic.version>
        <mcp.version>1.10.0-beta18</mcp.version>
        <later.features>McpMeta|Compensation</later.features>
      </properties>
    </profile>
    <!-- Events for requests, attributes of results, and a context for MCP calls. -->
    <profile>
      <id>on-1.12</id>
      <properties>
        <langchain4j.version>1.12.2</langchain4j.version>
        <agentic.version>1.11.0-beta19</agentic.version>
        <mcp.version>1.12.2-beta22</mcp.version>
        <later.features>McpMeta|Compensation</later.features>
      </properties>
    </profile>
    <!-- Results with contents, and _meta. -->
    <profile>
      <id>on-1.13</id>
      <properties>
        <langchain4j.version>1.13.0</langchain4j.version>
        <agentic.version>1.13.0-beta23</agentic.version>
        <mcp.version>1.13.0-beta23</mcp.version>
        <later.features>Compensation</later.features>
      </properties>
    </profile>
    <!-- The first form of compensating actions. -->
    <profile>
      <id>on-1.18</id>
      <properties>
        <langchain4j.version>1.18.1</langchain4j.version>
        <agentic.version>1.16.1-beta26</agentic.version>
        <mcp.version>1.18.1-beta28</mcp.version>
      </properties>
    </profile>
    <!-- Their second form, and the newest agentic and MCP modules. -->
    <profile>
      <id>on-1.19</id>
      <properties>
        <langchain4j.version>1.19.0</langchain4j.version>
        <agentic.version>1.19.0-beta29</agentic.version>
        <mcp.version>1.18.1-beta28</mcp.version>
      </properties>
    </profile>
  </profiles>
</project>
