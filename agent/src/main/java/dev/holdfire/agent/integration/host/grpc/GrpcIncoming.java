package dev.holdfire.agent.integration.host.grpc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.holdfire.agent.engine.served.Incoming;
import dev.holdfire.agent.engine.served.ServedRequest;
import dev.holdfire.agent.engine.served.Serving;
import dev.holdfire.agent.integration.Installed;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call's metadata as bytes, since gRPC's own text turns all that is not ASCII into one character.
 * It is public for advice, which has another loader.
 */
public final class GrpcIncoming implements Incoming {
  private final String method;
  private final byte[][] namesAndValues;

  private GrpcIncoming(String method, byte[][] namesAndValues) {
    this.method = method;
    this.namesAndValues = namesAndValues;
  }

  /** Null if the call has neither a key nor a scope. */
  public static @Nullable ServedRequest begin(String method, byte[][] namesAndValues) {
    Serving serving = Installed.engine().serving();
    Incoming call = new GrpcIncoming(method, namesAndValues);
    return serving.begin(null, call, serving.keyInHeaders(call));
  }

  @Override
  public String method() {
    return "gRPC";
  }

  @Override
  public String path() {
    return method;
  }

  @Override
  public List<String> header(String name) {
    List<String> values = new ArrayList<>(0);
    for (int i = 0; i < namesAndValues.length; i += 2) {
      if (namesAndValues[i].length == name.length() && textAt(i).equalsIgnoreCase(name)) {
        values.add(textAt(i + 1));
      }
    }
    return values;
  }

  @Override
  public Collection<String> headerNames() {
    List<String> names = new ArrayList<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      names.add(textAt(i));
    }
    return names;
  }

  private String textAt(int index) {
    return new String(namesAndValues[index], ISO_8859_1);
  }
}
