<?xml version="1.0" encoding="UTF-8"?>
<!-- Moves everything but the entry point under a prefix and a suffix that only the agent's loader reads. -->
<project default="jar">
  <target name="jar">
    <property name="entry" value="dev/holdfire/agent/boot/HoldfireAgent*.class"/>
    <!-- Through a folder: mapping straight from the jar reopens it for every entry. -->
    <property name="stage" value="${merged}.stage"/>
    <delete dir="${stage}" quiet="true"/>
    <delete file="${agent}" quiet="true"/>
    <unzip src="${merged}" dest="${stage}">
      <patternset excludes="${entry} META-INF/MANIFEST.MF"/>
      <chainedmapper>
        <firstmatchmapper>
          <regexpmapper from="^(META-INF/versions/\d+)/(.*)$$" to="\1/holdfire-private/\2"/>
          <globmapper from="*" to="holdfire-private/*"/>
        </firstmatchmapper>
        <firstmatchmapper>
          <globmapper from="*.class" to="*.classdata"/>
          <identitymapper/>
        </firstmatchmapper>
      </chainedmapper>
    </unzip>
    <jar destfile="${agent}" basedir="${stage}" filesonly="true" modificationtime="${timestamp}">
      <manifest>
        <attribute name="Premain-Class" value="dev.holdfire.agent.boot.HoldfireAgent"/>
        <attribute name="Agent-Class" value="dev.holdfire.agent.boot.HoldfireAgent"/>
        <attribute name="Main-Class" value="dev.holdfire.agent.boot.HoldfireAgent"/>
        <!-- Read only under java -jar, where scan needs the link class. -->
        <attribute name="Add-Opens" value="java.base/java.lang"/>
        <attribute name="Can-Retransform-Classes" value="true"/>
        <attribute name="Multi-Release" value="true"/>
        <attribute name="Implementation-Title" value="Holdfire"/>
        <attribute name="Implementation-Version" value="${version}"/>
      </manifest>
      <zipfileset file="${license}" fullpath="META-INF/LICENSE"/>
      <zipfileset dir="${notices}" prefix="META-INF/licenses"/>
      <zipfileset src="${merged}" includes="${entry}"/>
    </jar>
  </target>
</project>
