<configuration>
  <!-- A fork answers on standard output, which nothing else may use. -->
  <appender name="err" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%level %logger{20} %msg %ex{2}%n</pattern>
    </encoder>
  </appender>
  <root level="ERROR">
    <appender-ref ref="err"/>
  </root>
</configuration>
