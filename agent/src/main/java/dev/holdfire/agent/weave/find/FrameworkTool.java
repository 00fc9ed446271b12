package dev.holdfire.agent.weave.find;

import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.weave.find.Hierarchy.Member;
import java.util.List;
import java.util.Set;
import net.bytebuddy.description.annotation.AnnotationDescription;
import net.bytebuddy.description.type.TypeDescription;
import org.jspecify.annotations.Nullable;

/**
 * The annotation by which an agent framework offers a method to a model.
 *
 * @param name as the model sees it
 * @param source the type whose method has the annotation
 */
record FrameworkTool(String name, AnnotationDescription annotation, TypeDescription source) {
  static final Set<String> PLAIN =
      Set.of("dev.langchain4j.agent.tool.Tool", "org.springframework.ai.tool.annotation.Tool");
  static final Set<String> MCP =
      Set.of(
          "org.springaicommunity.mcp.annotation.McpTool",
          "org.springframework.ai.mcp.annotation.McpTool");

  /** The nearest in a family. One that is not for MCP comes first, as only that one is woven. */
  static @Nullable FrameworkTool of(List<Member> family) {
    FrameworkTool plain = find(family, PLAIN);
    return plain != null ? plain : find(family, MCP);
  }

  boolean isMcp() {
    return MCP.contains(annotation.getAnnotationType().getName());
  }

  /** A server sends the hints of an {@code @McpTool} even where they are left at their defaults. */
  Tool.Kind hintedKind() {
    if (hint("readOnlyHint")) {
      return Tool.Kind.READ_ONLY;
    }
    return hint("idempotentHint") ? Tool.Kind.IDEMPOTENT : Tool.Kind.MUTATING;
  }

  private boolean hint(String hint) {
    return Hierarchy.orElse(
        false,
        () ->
            annotation
                .getValue("annotations")
                .resolve(AnnotationDescription.class)
                .getValue(hint)
                .resolve(Boolean.class));
  }

  private static @Nullable FrameworkTool find(List<Member> family, Set<String> types) {
    for (Member member : family) {
      List<AnnotationDescription> found = Marks.find(member.method(), types);
      if (!found.isEmpty()) {
        String name =
            Hierarchy.orElse("", () -> found.get(0).getValue("name").resolve(String.class));
        return new FrameworkTool(
            name.isBlank() ? member.method().getName() : name, found.get(0), member.owner());
      }
    }
    return null;
  }
}
