package dev.holdfire.agent.engine.model;

import dev.holdfire.agent.config.PathSyntax;
import dev.holdfire.agent.identity.Parts;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An argument of a tool, or a part of one.
 *
 * @param written as the setting gives it
 * @param steps into the argument, of which there are none for the whole of it
 */
public record ArgumentPath(String written, int parameter, List<String> steps) {

  public static ArgumentPath whole(int parameter) {
    return new ArgumentPath(Integer.toString(parameter), parameter, List.of());
  }

  /** A path whose first step is a member of the JSON object in this parameter. */
  public static ArgumentPath inJson(String written, int parameter) {
    return new ArgumentPath(written, parameter, PathSyntax.steps(written));
  }

  /** Equal for paths that lead to the same place, whether by a parameter's name or its index. */
  String position() {
    return isWhole() ? Integer.toString(parameter) : parameter + "." + String.join(".", steps);
  }

  boolean isWhole() {
    return steps.isEmpty();
  }

  Parts in(@Nullable Object[] arguments) {
    return Parts.of(arguments[parameter], steps);
  }
}
