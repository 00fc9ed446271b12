package dev.holdfire.agent.weave.find;

import dev.holdfire.agent.engine.model.Tool;
import org.jspecify.annotations.Nullable;

/**
 * A tool as a class file declares it.
 *
 * @param reason why it is of its kind, for people
 * @param probe the name of its probe
 * @param proxied for a method of a generated proxy, the type that the proxy stands for
 */
public record Declaration(
    Tool tool, String reason, @Nullable String probe, @Nullable String proxied) {}
