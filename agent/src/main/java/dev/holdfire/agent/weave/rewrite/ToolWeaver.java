package dev.holdfire.agent.weave.rewrite;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.engine.model.Tool;
import dev.holdfire.agent.heap.Classes;
import dev.holdfire.agent.link.HoldfireLink;
import dev.holdfire.agent.log.Log;
import dev.holdfire.agent.weave.find.Candidates;
import dev.holdfire.agent.weave.find.ClassFiles;
import dev.holdfire.agent.weave.find.Declaration;
import dev.holdfire.agent.weave.find.LoaderIndex;
import dev.holdfire.agent.weave.find.Outline;
import dev.holdfire.agent.weave.find.ToolClass;
import dev.holdfire.agent.weave.find.ToolFinder;
import dev.holdfire.agent.weave.hook.SuspendFunctions;
import dev.holdfire.agent.weave.site.Mocks;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.AsmVisitorWrapper;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.matcher.ElementMatchers;
import net.bytebuddy.pool.TypePool;
import org.jspecify.annotations.Nullable;

/** Weaves the guard into tools. The advice is inlined, so there is no link that could fail. */
public final class ToolWeaver {
  private final Settings settings;
  private final Consumer<Tool> onLoad;

  public ToolWeaver(Settings settings, Consumer<Tool> onLoad) {
    this.onLoad = onLoad;
    this.settings = settings;
  }

  /** Null for the many classes that have nothing to do with a tool. */
  public byte @Nullable [] weave(ClassLoader loader, byte[] original, boolean isLoaded) {
    LoaderIndex index = LoaderIndex.of(loader);
    Candidates candidates = new Candidates(loader, settings.tools());
    Outline outline = new Outline(original);
    String name = outline.name.replace('/', '.');
    boolean isCandidate = candidates.includeDefined(outline, original);
    Set<String> lambdaTypes = outline.lambdaTypes();
    lambdaTypes.removeIf(type -> !candidates.include(type, outline.name));
    Set<String> methods = new HashSet<>(index.inheritedAsTools.getOrDefault(name, Set.of()));
    if (!isCandidate && lambdaTypes.isEmpty() && methods.isEmpty()) {
      return null;
    }

    ClassFileLocator others = index.locator(loader);
    TypePool pool = ClassFiles.pool(name, original, others);
    lambdaTypes.removeIf(type -> !isToolInterface(loader, type.replace('/', '.')));
    byte[] bytes = lambdaTypes.isEmpty() ? original : Lambdas.wrap(original, lambdaTypes);
    TypeDescription type = pool.describe(name).resolve();
    ToolFinder finder = isCandidate ? new ToolFinder(settings, type, others) : null;
    Map<String, Declaration> declared = finder == null ? Map.of() : finder.declared();
    Map<String, Map<String, Declaration>> inherited =
        finder == null ? Map.of() : finder.inherited();
    methods.addAll(declared.keySet());
    if (methods.isEmpty() && inherited.isEmpty()) {
      return lambdaTypes.isEmpty() ? null : bytes;
    }

    if (isLoaded) {
      Mocks.inspect(original);
    }
    ToolClass known = index.woven.get(name);
    Set<String> unlocked =
        isLoaded ? Monitors.kept(type, declared, known) : Monitors.movable(type, declared);
    bytes = unlocked.isEmpty() ? bytes : Monitors.moveIntoBodies(bytes, unlocked);
    bytes = Bytecode.apply(advice(methods, !inherited.isEmpty()), type, bytes, pool);
    index.woven.put(name, new ToolClass(declared, inherited, unlocked));
    if (known == null) {
      declared.values().forEach(this::announce);
      inherited.values().forEach(ofOwner -> ofOwner.values().forEach(this::announce));
    }
    return bytes;
  }

  /** Whether {@link #weave} need not see the class at all. */
  public boolean passesOver(ClassLoader loader, String internalName) {
    return Candidates.passOver(internalName, settings.tools())
        && LoaderIndex.of(loader).inheritedAsTools.isEmpty();
  }

  /** Whether {@link #weave} could change a class that was loaded before the agent came. */
  public boolean mayChange(ClassLoader loader, Class<?> type) {
    Candidates candidates = new Candidates(loader, settings.tools());
    String name = type.getName().replace('.', '/');
    if (passesOver(loader, name)) {
      return false;
    }
    if (Classes.isProxy(type)) {
      return Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
          .anyMatch(above -> candidates.include(above.getName().replace('.', '/'), name));
    }
    byte[] bytes = LoaderIndex.of(loader).read(loader, name);
    if (bytes == null) {
      return true;
    }
    Outline outline = new Outline(bytes);
    return candidates.includeDefined(outline, bytes)
        || outline.lambdaTypes().stream().anyMatch(made -> candidates.include(made, name));
  }

  /** Whether a lambda that implements it is a tool. */
  public boolean isToolInterface(ClassLoader loader, String name) {
    LoaderIndex index = LoaderIndex.of(loader);
    String internal = name.replace('.', '/');
    boolean isCandidate = new Candidates(loader, settings.tools()).include(internal, internal);
    byte[] bytes = isCandidate ? index.read(loader, internal) : null;
    return bytes != null
        && ToolFinder.of(settings, name, bytes, index.locator(loader)).hasAbstractTool();
  }

  private void announce(Declaration declaration) {
    onLoad.accept(declaration.tool());
    if (settings.debug()) {
      log(declaration);
    }
  }

  private static void log(Declaration declaration) {
    Tool tool = declaration.tool();
    Log.info(
        "Tool %s is %s%s, by %s: %s"
            .formatted(
                tool.name(),
                tool.kind().name().toLowerCase(Locale.ROOT),
                tool.enforced() ? "" : " and only observed",
                declaration.reason(),
                tool.signature()));
  }

  private static AsmVisitorWrapper advice(Set<String> methods, boolean inherits) {
    AsmVisitorWrapper.ForDeclaredMethods tools =
        AroundTool.ADVICE.on(
            m ->
                methods.contains(ClassFiles.key(m))
                    && !SuspendFunctions.isSuspend(m.getDescriptor()));
    if (methods.stream().anyMatch(SuspendFunctions::isSuspend)) {
      tools =
          tools.invokable(
              m ->
                  methods.contains(ClassFiles.key(m))
                      && SuspendFunctions.isSuspend(m.getDescriptor()),
              AroundTool.Suspending.ADVICE);
    }
    return inherits
        ? new AsmVisitorWrapper.Compound(
            tools,
            Advice.to(InConstructor.class, ClassFiles.AGENT_CLASSES)
                .on(ElementMatchers.isConstructor()))
        : tools;
  }

  static final class InConstructor {
    private InConstructor() {}

    @Advice.OnMethodEnter
    static void enter(@Advice.Origin Class<?> type) {
      HoldfireLink.agent.constructing(type);
    }
  }
}
