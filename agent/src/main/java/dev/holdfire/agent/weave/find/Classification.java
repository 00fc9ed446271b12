package dev.holdfire.agent.weave.find;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.config.ToolOptions;
import dev.holdfire.agent.engine.model.Tool;
import net.bytebuddy.description.annotation.AnnotationDescription;
import net.bytebuddy.description.type.TypeDescription;
import org.jspecify.annotations.Nullable;

/**
 * What makes a method a tool, and of which kind.
 *
 * @param kind before any option is read
 * @param reason for people
 * @param source the type that the deciding rule or annotation is on
 * @param annotation Holdfire's own, if it has one
 * @param isLeftToMcp whether only MCP hints classify it, so that the server guards it by name
 */
record Classification(
    Tool.Kind kind,
    String reason,
    TypeDescription source,
    @Nullable AnnotationDescription annotation,
    @Nullable FrameworkTool framework,
    ToolOptions options,
    boolean isLeftToMcp) {

  boolean isWoven() {
    return !isLeftToMcp && options.mode() != Settings.Mode.OFF;
  }

  /** Nobody asked for an unclassified tool to be guarded, so its shape draws no warnings. */
  boolean isDeclared() {
    return kind != Tool.Kind.UNCLASSIFIED;
  }
}
