package dev.millrace.api;

import java.util.function.Consumer;

/**
 * One part of a chain, which reads sources or other layers' topics and writes topics of its own. The templates are
 * layers.
 *
 * <p>You implement this where no template fits. Any method added later will have a default.
 */
public interface Layer {
    /** Unique in the chain. With a step's name it identifies that step's state, so it must outlast edits of the code. */
    String name();

    /** Declares the layer's steps. Called once, by {@link Chain#of}. */
    void define(Inputs in);

    /** A layer whose {@link #define} is this function. */
    static Layer of(String name, Consumer<Inputs> definition) {
        return new Layer() {
            @Override
            public String name() {
                return name;
            }

            @Override
            public void define(Inputs in) {
                definition.accept(in);
            }
        };
    }
}
