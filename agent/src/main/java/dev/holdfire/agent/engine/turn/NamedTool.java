package dev.holdfire.agent.engine.turn;

import dev.holdfire.HoldfireException;
import dev.holdfire.NotAppliedException;
import dev.holdfire.ProbeResult;
import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.config.ToolOptions;
import dev.holdfire.agent.engine.call.Call;
import dev.holdfire.agent.engine.call.Entered;
import dev.holdfire.agent.engine.frame.Frame;
import dev.holdfire.agent.engine.frame.Frames;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.engine.policy.McpAnswers;
import dev.holdfire.agent.engine.tool.ApiExceptions;
import dev.holdfire.agent.engine.tool.ToolMethod;
import dev.holdfire.agent.heap.WeakIdentityMap;
import dev.holdfire.agent.identity.FrameworkContexts;
import dev.holdfire.agent.identity.Json;
import dev.holdfire.agent.identity.McpMeta;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One call of a tool that a framework knows by name and gives JSON, with no woven method to guard
 * it: an MCP tool, or a callback. It gives way to a tool of the same name directly inside it.
 */
public final class NamedTool implements ToolMethod {
  static final int KEY_PARAMETER = 0;
  static final int JSON_PARAMETER = 1;
  private static final Pattern SEPARATORS = Pattern.compile("[^\\p{L}\\p{N}]+");

  /** Handlers that have proved to be only the way to another tool, and its name. */
  private static final WeakIdentityMap<Object, String> FORWARDING = new WeakIdentityMap<>();

  private final Agents agents;
  private final Description described;
  private final @Nullable ToolDispatch dispatch;
  private final ToolOptions options;
  private final Tool tool;

  /** Whether the application's own code calls a write on an MCP server. */
  private final boolean isDirectWrite;

  private final boolean hasSettings;
  private @Nullable McpSend request;

  /**
   * What an integration knows of the tool.
   *
   * @param origin tells tools of one name apart, such as those of two MCP servers
   * @param hinted what MCP's hints say, else {@code UNCLASSIFIED}
   * @param handler the framework's object that runs it
   * @param session within which it is held, if it is unclassified and in no turn
   * @param resultType of what {@link #exit} gets, or of the value of its future
   */
  public record Description(
      String name,
      String origin,
      Tool.Kind hinted,
      Object handler,
      @Nullable Object session,
      Class<?> resultType,
      boolean returnsFuture) {

    /** A handler in this JVM, of which the framework knows only the name. */
    public static Description callback(
        String name, Object handler, Class<?> resultType, boolean returnsFuture) {
      return new Description(
          name, "callback", Tool.Kind.UNCLASSIFIED, handler, null, resultType, returnsFuture);
    }

    /** A handler in this JVM. The origin tells its server from the others here. */
    public static Description ofMcpServer(
        String name, String origin, Tool.Kind hinted, Object handler, Class<?> resultType) {
      return new Description(name, origin, hinted, handler, null, resultType, true);
    }

    /** Clients of one server call the same tools. */
    public static Description ofMcpClient(
        String name,
        @Nullable String server,
        Tool.Kind hinted,
        Object client,
        Class<?> resultType,
        boolean returnsFuture) {
      return new Description(
          name, "mcp client of " + server, hinted, client, client, resultType, returnsFuture);
    }
  }

  NamedTool(Agents agents, Description described) {
    this.agents = agents;
    this.described = described;
    Frame frame = Frames.current();
    Call outer = Call.nearestTo(frame);
    ToolDispatch direct = ToolDispatch.directlyAround(frame);
    boolean isWrapped =
        direct == null
            && outer != null
            && outer.method() instanceof NamedTool wrapper
            && wrapper.wraps(described.name);
    this.dispatch = outer != null && isWrapped ? (ToolDispatch) outer.asking() : direct;
    // A framework may show the model another name than the server's, and either may have a rule.
    List<String> names =
        dispatch == null || dispatch.toolName().equals(described.name)
            ? List.of(described.name)
            : List.of(dispatch.toolName(), described.name);
    this.options = NamedTools.options(agents.settings, names);
    this.tool = NamedTools.of(agents.settings, names, described, options);
    this.isDirectWrite =
        described.session != null && dispatch == null && !isWrapped && tool.isWrite();
    this.hasSettings =
        isDirectWrite
            && (!options.equals(ToolOptions.NONE)
                || agents.settings.ruleForTool(described.name) != null);
  }

  /** The kind that MCP's hints give. Null is a hint that is absent. */
  public static Tool.Kind kindOfHints(
      @Nullable Object readOnly, @Nullable Object idempotent, @Nullable Object destructive) {
    if (Boolean.TRUE.equals(readOnly)) {
      return Tool.Kind.READ_ONLY;
    }
    if (Boolean.TRUE.equals(idempotent)) {
      return Tool.Kind.IDEMPOTENT;
    }
    boolean saysItWrites =
        Boolean.FALSE.equals(readOnly)
            || Boolean.FALSE.equals(idempotent)
            || destructive instanceof Boolean;
    return saysItWrites ? Tool.Kind.MUTATING : Tool.Kind.UNCLASSIFIED;
  }

  /** Marks a map as MCP's {@code _meta}, for the context of {@link #enter}. */
  public static Object meta(@Nullable Map<?, ?> entries) {
    return new McpMeta(entries);
  }

  static String looseName(String name) {
    return SEPARATORS.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
  }

  /**
   * As {@link Guard#enter}. Null if it is switched off, or known to lead to a tool that is guarded.
   *
   * @param json the arguments, as text or as the maps and lists of a parser
   * @param context what else the tool receives, or a list of such: the frameworks' objects, or maps
   */
  public @Nullable Entered enter(@Nullable Object json, @Nullable Object context) {
    request =
        isDirectWrite
            ? McpSend.here(
                agents.clients, described.origin, described.name, () -> arguments(json, context))
            : null;
    if (request != null) {
      if (!hasSettings) {
        return null;
      }
      // The user has described this tool, and those settings must go on working.
      request.becomeCall();
    }
    return isNeeded()
        ? agents.guard.enter(this, described.handler, arguments(json, context))
        : null;
  }

  /** After {@link #enter}: the request that it is of the idempotent tool around, if any. */
  public @Nullable McpSend asRequest() {
    return request;
  }

  /** After {@link #enter}: the entries that an MCP client adds to {@code _meta}. */
  public Map<String, String> outboundIds(@Nullable Entered entered) {
    if (request != null) {
      return request.meta();
    }
    return entered instanceof Call call ? McpSend.metaOf(call) : Map.of();
  }

  /** Enters, runs a blocking body if it may, and exits. */
  public @Nullable Object call(
      @Nullable Object json, @Nullable Object context, Supplier<@Nullable Object> body) {
    return run(enter(json, context), body, error -> error);
  }

  /**
   * Runs a blocking body after {@link #enter}, and exits.
   *
   * @param unwrap finds the tool's own error in the framework's
   */
  public @Nullable Object run(
      @Nullable Entered entered, Supplier<@Nullable Object> body, UnaryOperator<Throwable> unwrap) {
    if (!(entered instanceof Call call)) {
      return entered instanceof Entered.Answer replay ? replay.value() : body.get();
    }
    Object result;
    try {
      result = body.get();
    } catch (Throwable error) {
      exit(call, null, unwrap.apply(error));
      throw error;
    }
    exit(call, result, null);
    return result;
  }

  /** Whether options pick arguments by name, so that it must be given their JSON. */
  public boolean namesArguments() {
    return options.key() != null || !options.incidental().isEmpty();
  }

  public boolean isNeeded() {
    return options.mode() != Settings.Mode.OFF
        && !described.name.equals(FORWARDING.get(described.handler));
  }

  /** The key, the arguments and the context, in the order that its {@link Tool} describes. */
  public @Nullable Object[] arguments(@Nullable Object json, @Nullable Object context) {
    @Nullable Object[] arguments = {
      null, Json.valueOf(json), FrameworkContexts.whatCounts(context, tool.metaKeys())
    };
    arguments[KEY_PARAMETER] = tool.callersKey(arguments);
    return arguments;
  }

  /** Says, before {@link #exit}, that the result is an error, such as MCP's {@code isError}. */
  public static void failedSoftly(Call call) {
    call.observations().failedSoftly();
  }

  /** As {@link #failedSoftly}, for a result whose text the user may know the meaning of. */
  public void failedWithText(Call call, String text) {
    failedSoftly(call);
    Pattern notApplied = options.notAppliedWhen();
    if (notApplied != null && McpAnswers.meansNotApplied(notApplied, text)) {
      call.observations().errorBecameResult(new NotAppliedException("not-applied-when"));
    }
  }

  /** Says, before {@link #exit}, that the transport failed, whatever the client makes of that. */
  public static void lost(Call call, Throwable error) {
    call.observations().transportFailed(error);
  }

  public void exit(Call call, @Nullable Object result, @Nullable Throwable error) {
    agents.guard.exit(call, result, error);
  }

  /** Ends a call that was no attempt, in place of {@link #exit}. */
  public void withdraw(Call call) {
    agents.guard.withdraw(call);
  }

  @Override
  public boolean isKnownByName() {
    return true;
  }

  @Override
  public @Nullable Object session() {
    return described.session;
  }

  @Override
  public Tool tool() {
    return tool;
  }

  @Override
  public boolean yieldsTo(ToolMethod inner, Object receiver, @Nullable Object innerReceiver) {
    boolean isSame =
        inner instanceof NamedTool named
            ? wraps(named.described.name)
            : dispatch != null && dispatch.isFor(inner);
    // The request of a worker that this tool runs is another call, whatever its name.
    if (!isSame || ToolDispatch.directlyAround(Frames.current()) != null) {
      return false;
    }
    FORWARDING.put(described.handler, described.name);
    return true;
  }

  /** A local callback in front of an MCP client, whose name may have a prefix. */
  private boolean wraps(String inner) {
    return described.session == null && looseName(described.name).endsWith(looseName(inner));
  }

  @Override
  public Type resultType() {
    return described.resultType;
  }

  @Override
  public boolean returnsFuture() {
    return described.returnsFuture;
  }

  @Override
  public CompletableFuture<@Nullable Object> newFuture() {
    return new CompletableFuture<>();
  }

  @Override
  public boolean canReturn(@Nullable Object value) {
    return value == null || described.resultType.isInstance(value);
  }

  @Override
  public RuntimeException exception(
      Class<? extends HoldfireException> type,
      String message,
      String id,
      @Nullable Throwable cause) {
    return ApiExceptions.create(
        described.handler.getClass().getClassLoader(), type, message, id, cause);
  }

  @Override
  public ProbeResult probe(@Nullable Object receiver, @Nullable Object[] arguments) {
    return described.handler instanceof ServerProbe probe
        ? probe.ask(arguments[JSON_PARAMETER])
        : ProbeResult.unknown();
  }
}
