package dev.holdfire.agent.integration.framework.mcp;

import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.integration.framework.HostedServers;
import java.lang.reflect.Field;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** Tells {@link HostedServers} when a server is built and closed. */
final class HostingAdvice {
  private HostingAdvice() {}

  /** On the constructor of a server, whose first argument is its transport in the first API. */
  static final class Built {
    private Built() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.This Object server, @Advice.Argument(0) Object transport) {
      HostedServers.opened(toolsOf(server), pathOf(transport));
    }
  }

  /** In the second API the transport is built around the server. */
  static final class Mounted {
    private Mounted() {}

    @Advice.OnMethodExit(inline = false)
    static void exit(@Advice.This Object transport, @Advice.Argument(0) Object server) {
      HostedServers.opened(toolsOf(server), pathOf(transport));
    }
  }

  static final class Closed {
    private Closed() {}

    @Advice.OnMethodEnter(inline = false)
    static void enter(@Advice.This Object server) {
      HostedServers.closed(toolsOf(server));
    }
  }

  /** The object that dispatches calls: a feature in the second API, else the server itself. */
  private static Object toolsOf(Object server) {
    Object tools =
        Classes.readField(server, "features") instanceof Map<?, ?> byMethod
            ? byMethod.get("tools/call")
            : null;
    return tools != null ? tools : server;
  }

  private static @Nullable String pathOf(Object transport) {
    Field endpoint = Classes.field(transport.getClass(), "mcpEndpoint", "messageEndpoint");
    return endpoint != null && Classes.read(endpoint, transport) instanceof String path
        ? path
        : null;
  }
}
