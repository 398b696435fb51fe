package dev.millrace.api;

import static java.util.Objects.requireNonNull;

import dev.millrace.api.internal.Checks;
import java.util.Map;
import java.util.function.Function;

/** A named recipe for a chain whose topics or settings come from {@code --param}. Immutable. */
public final class Pipeline {
    private final String name;
    private final String description;
    private final Function<Params, Chain> recipe;

    private Pipeline(String name, String description, Function<Params, Chain> recipe) {
        this.name = Checks.chainName(name);
        this.description = requireNonNull(description);
        this.recipe = requireNonNull(recipe);
    }

    /**
     * A pipeline whose recipe is called each time that its chain is needed.
     *
     * @param name chooses this pipeline where a jar has several
     * @param description for {@code --help}; a good one names the parameters
     */
    public static Pipeline of(String name, String description, Function<Params, Chain> recipe) {
        return new Pipeline(name, description, recipe);
    }

    public String name() {
        return name;
    }

    public String description() {
        return description;
    }

    /**
     * Builds the chain.
     *
     * @throws IllegalArgumentException for a wiring mistake, or a parameter that is missing, unfit or never asked for
     */
    public Chain chain(Map<String, String> parameters) {
        Params params = new Params(parameters);
        Chain chain = requireNonNull(recipe.apply(params), "The pipeline returned no chain");
        params.refuseUnasked();
        return chain;
    }
}
