<configuration>
  <!-- A forked test may write nothing to standard output. -->
  <root level="OFF"/>
</configuration>
