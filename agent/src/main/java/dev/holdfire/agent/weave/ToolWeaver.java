package dev.holdfire.agent.weave;

import dev.holdfire.agent.config.Settings;
import dev.holdfire.agent.link.HoldfireLink;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.asm.AsmVisitorWrapper;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.matcher.ElementMatchers;
import net.bytebuddy.pool.TypePool;
import org.jspecify.annotations.Nullable;

/** Weaves the guard into tools. The advice is inlined, so there is no link that could fail. */
final class ToolWeaver {
  private final Settings settings;

  ToolWeaver(Settings settings) {
    this.settings = settings;
  }

  /** Null for the many classes that have nothing to do with a tool. */
  byte @Nullable [] weave(ClassLoader loader, byte[] original, boolean isLoaded) {
    LoaderIndex index = LoaderIndex.of(loader);
    Outline outline = new Outline(original);
    String name = outline.name.replace('/', '.');
    boolean isMarked = index.isMarked(loader, outline, original);
    Set<String> lambdaTypes = outline.lambdaTypes();
    lambdaTypes.removeIf(type -> !index.isMarked(loader, type, outline.name));
    Set<String> methods = new HashSet<>(index.inheritedAsTools.getOrDefault(name, Set.of()));
    if (!isMarked && lambdaTypes.isEmpty() && methods.isEmpty()) {
      return null;
    }

    TypePool pool = Bytecode.pool(name, original, index.locator(loader));
    lambdaTypes.removeIf(type -> !finder(pool, type.replace('/', '.')).hasAbstractTool());
    byte[] bytes = lambdaTypes.isEmpty() ? original : Lambdas.wrap(original, lambdaTypes);
    ToolFinder finder = isMarked ? finder(pool, name) : null;
    Map<String, Declaration> declared = finder == null ? Map.of() : finder.declared();
    Map<String, Map<String, Declaration>> inherited =
        finder == null ? Map.of() : finder.inherited();
    methods.addAll(declared.keySet());
    if (methods.isEmpty() && inherited.isEmpty()) {
      return lambdaTypes.isEmpty() ? null : bytes;
    }

    TypeDescription type = pool.describe(name).resolve();
    // A loaded class must keep the modifiers that it was given the first time.
    Set<String> unlocked =
        isLoaded
            ? index.woven.getOrDefault(name, ToolClass.EMPTY).unlocked()
            : Monitors.movable(type, declared);
    bytes = unlocked.isEmpty() ? bytes : Monitors.moveIntoBodies(bytes, unlocked);
    bytes = Bytecode.apply(advice(methods, !inherited.isEmpty()), type, bytes, pool);
    index.woven.put(name, new ToolClass(declared, inherited, unlocked));
    return bytes;
  }

  private ToolFinder finder(TypePool pool, String name) {
    return new ToolFinder(settings, pool.describe(name).resolve());
  }

  private static AsmVisitorWrapper advice(Set<String> methods, boolean inherits) {
    AsmVisitorWrapper tools = AroundTool.ADVICE.on(m -> methods.contains(Bytecode.key(m)));
    return inherits
        ? new AsmVisitorWrapper.Compound(
            tools,
            Advice.to(InConstructor.class, Bytecode.AGENT_CLASSES)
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
