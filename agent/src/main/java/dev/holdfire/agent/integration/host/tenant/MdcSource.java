package dev.holdfire.agent.integration.host.tenant;

import dev.holdfire.agent.engine.TenantSource;
import dev.holdfire.agent.engine.Tenants;
import dev.holdfire.agent.integration.Installed;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The configured key in one logging library's context. */
public final class MdcSource implements TenantSource {
  /** Shared, as a value that is put into one library's context may be read from another's. */
  private static final ThreadLocal<@Nullable Object> LAST_PUT = new ThreadLocal<>();

  private final String key = Installed.engine().scopeFrom().key();
  private final Function<String, @Nullable String> context;

  private MdcSource(Function<String, @Nullable String> context) {
    this.context = context;
  }

  /** It is read for as long as the caller keeps it. */
  public static MdcSource register(Function<String, @Nullable String> context) {
    MdcSource source = new MdcSource(context);
    Tenants.readFrom(source);
    return source;
  }

  /** The application has set this key, or a whole map of values. */
  public void wasPut(@Nullable Object keyOrValues) {
    if (keyOrValues instanceof Map || key.equals(keyOrValues)) {
      LAST_PUT.set(new Object());
    }
  }

  @Override
  public @Nullable String tenant() {
    return context.apply(key);
  }

  @Override
  public @Nullable Object stamp() {
    return LAST_PUT.get();
  }
}
