package dev.holdfire.agent.weave.find;

import dev.holdfire.agent.heap.Classes;

/**
 * Packages in which no annotation marks a tool, and no class inherits from the application. They
 * hold most of the classes that a service loads, so passing them over shortens its start. The list
 * only saves time: a rule still reaches these classes, and any other package is read.
 */
public final class CommonLibraries {
  private static final String SPRING = "org/springframework/";
  private static final String[] IN_SPRING = {
    "aop/",
    "asm/",
    "beans/",
    "boot/",
    "cglib/",
    "context/",
    "core/",
    "data/",
    "expression/",
    "format/",
    "http/",
    "jdbc/",
    "orm/",
    "security/",
    "stereotype/",
    "transaction/",
    "util/",
    "validation/",
    "web/"
  };
  private static final String[] OTHERS = {
    "ch/qos/logback/",
    "com/fasterxml/",
    "io/micrometer/",
    "io/netty/",
    "jakarta/",
    "org/apache/catalina/",
    "org/apache/coyote/",
    "org/apache/logging/",
    "org/apache/tomcat/",
    "org/hibernate/",
    "org/slf4j/",
    "reactor/core/",
    "tools/jackson/"
  };

  private CommonLibraries() {}

  /** Whether a class is known to be no database driver or pool. Tomcat has two pools. */
  public static boolean haveNoDriver(String internalName) {
    return have(internalName) && !internalName.startsWith("org/apache/tomcat/");
  }

  /** A proxy is named after a library's class, and may add the application's interfaces. */
  static boolean have(String internalName) {
    boolean isInSpring = internalName.startsWith(SPRING);
    for (String prefix : isInSpring ? IN_SPRING : OTHERS) {
      if (internalName.startsWith(prefix, isInSpring ? SPRING.length() : 0)) {
        return (internalName.indexOf('$') < 0 && internalName.indexOf('_') < 0)
            || !Classes.isProxyName(internalName);
      }
    }
    return false;
  }
}
