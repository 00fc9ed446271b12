package dev.holdfire.agent.weave;

import dev.holdfire.agent.engine.Tool;
import org.jspecify.annotations.Nullable;

/**
 * A tool as a class file declares it.
 *
 * @param probe the name of its probe
 * @param proxied for a method of a generated proxy, the type that the proxy stands for
 */
record Declaration(Tool tool, @Nullable String probe, @Nullable String proxied) {}
