package dev.holdfire.agent.weave.find;

import java.util.Map;
import java.util.Set;

/**
 * The tools of one class. Methods are keyed by name and descriptor.
 *
 * @param inherited by the supertype that has the body, but does not know that it is a tool
 * @param unlocked methods whose {@code synchronized} flag was turned into code
 */
public record ToolClass(
    Map<String, Declaration> declared,
    Map<String, Map<String, Declaration>> inherited,
    Set<String> unlocked) {

  public static final ToolClass EMPTY = new ToolClass(Map.of(), Map.of(), Set.of());
}
