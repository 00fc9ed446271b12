package dev.holdfire.agent.weave.find;

import dev.holdfire.agent.engine.model.Tool;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A tool in a class file, as a {@link Survey} lists it.
 *
 * @param reason why it is of its kind
 * @param obstacle why it is not protected, if it is not
 */
public record FoundTool(
    String name,
    String className,
    String method,
    List<String> parameters,
    boolean isOverloaded,
    Tool.Kind kind,
    String reason,
    @Nullable String obstacle) {}
