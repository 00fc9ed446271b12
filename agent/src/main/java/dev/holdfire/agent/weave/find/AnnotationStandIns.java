package dev.holdfire.agent.weave.find;

import java.lang.annotation.Annotation;
import java.util.HashMap;
import java.util.Map;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.description.modifier.Visibility;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.DynamicType;

/**
 * The frameworks' annotations, with only the elements that {@link FrameworkTool} reads. Byte Buddy
 * drops an annotation whose class it cannot find, and a jar is often scanned without its libraries.
 */
public final class AnnotationStandIns {
  private AnnotationStandIns() {}

  public static ClassFileLocator locator() {
    Map<String, byte[]> classFiles = new HashMap<>();
    for (String name : FrameworkTool.PLAIN) {
      classFiles.put(name, tool(name).make().getBytes());
    }
    for (String name : FrameworkTool.MCP) {
      DynamicType.Builder<?> hints = annotation(name + "$McpAnnotations");
      for (String hint : new String[] {"readOnlyHint", "idempotentHint"}) {
        hints =
            hints
                .defineMethod(hint, boolean.class, Visibility.PUBLIC)
                .defaultValue(false, Boolean.class);
      }
      TypeDescription hintsType = hints.toTypeDescription();
      classFiles.put(hintsType.getName(), hints.make().getBytes());
      classFiles.put(
          name,
          tool(name)
              .defineMethod("annotations", hintsType, Visibility.PUBLIC)
              .withoutCode()
              .make()
              .getBytes());
    }
    return new ClassFileLocator.Simple(classFiles);
  }

  private static DynamicType.Builder<?> tool(String name) {
    return annotation(name)
        .defineMethod("name", String.class, Visibility.PUBLIC)
        .defaultValue("", String.class);
  }

  private static DynamicType.Builder<? extends Annotation> annotation(String name) {
    return new ByteBuddy().makeAnnotation().name(name);
  }
}
