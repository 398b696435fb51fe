package dev.millrace.examples.shop;

import static java.time.Duration.*;

import dev.millrace.api.*;
import dev.millrace.examples.shop.Rows.*;
import dev.millrace.templates.*;
import java.time.LocalDate;
import java.util.*;

/** From clicks to page views, bounces and visitors. */
interface Clicks {
    final class ClickOds extends UniqueOds<Click, Click> {
        ClickOds() {
            super(Shop.CLICKS, Shop.ODS_CLICK, ofMinutes(10));
        }

        @Override
        protected String id(Click click) {
            return click.id();
        }

        @Override
        protected Click clean(Click click) {
            if (click.device() == null || click.page() == null) {
                throw new Reject("the device or the page is missing");
            }
            return new Click(click.id(), click.device(), click.page().toLowerCase(Locale.ROOT), click.at());
        }
    }

    /** A visit ends after 30 quiet minutes. One with a single page is a bounce. */
    final class PageDwd extends Dwd<PageView> implements Processor<String, Click, PageDwd.Visit, Traffic> {
        record Visit(String landing, int pages) {}

        PageDwd() {
            super(Shop.DWD_PAGE);
        }

        @Override
        protected Flow<PageView> facts(Inputs in) {
            var visits = Processing.emitting(Traffic.class).state(Visit.class, ofHours(1));
            var traffic = in.read(Shop.ODS_CLICK).keyBy(Click::device).process("visits", visits.inTimeOrder(), this);
            traffic.ofType(Bounce.class).writeTo(Shop.DWD_BOUNCE);
            return traffic.ofType(PageView.class);
        }

        @Override
        public void onRecord(Click click, Context<String, Visit, Traffic> context) {
            Visit visit = context.state().orElse(new Visit(click.page(), 0));
            context.emit(new PageView(click.device(), click.page(), visit.pages() == 0, click.at()));
            context.setState(new Visit(visit.landing(), visit.pages() + 1));
            context.setTimer("over", context.time().plus(ofMinutes(30)));
        }

        @Override
        public void onTimer(String timer, Context<String, Visit, Traffic> context) {
            Visit visit = context.state().orElseThrow();
            if (visit.pages() == 1) {
                context.emit(new Bounce(context.key(), visit.landing()));
            }
            context.clearState();
        }
    }

    final class VisitorDwd extends FirstOfDayDwd<Click, String, Visitor> {
        VisitorDwd() {
            super(Shop.ODS_CLICK, Shop.DWD_VISITOR, Shop.ZONE);
        }

        @Override
        protected Keyed<String, Click> groupBy(Flow<Click> clicks) {
            return clicks.keyBy(Click::device);
        }

        @Override
        protected Visitor fact(Click first, LocalDate day, Optional<LocalDate> previous) {
            return new Visitor(day, first.device(), first.page(), previous.isPresent());
        }
    }

    final class PageDws extends Dws<PageView, String, PageHour> {
        private static final Measure<Object, Long> VIEWS = Measure.count("views");
        private static final Measure<PageView, Long> VISITORS = Measure.countDistinct("visitors", PageView::device);

        PageDws() {
            super(Shop.DWD_PAGE, Shop.DWS_PAGE);
        }

        @Override
        protected Keyed<String, PageView> groupBy(Flow<PageView> views) {
            return views.keyBy(PageView::page);
        }

        @Override
        protected Windows windows() {
            return Windows.tumbling(ofHours(1));
        }

        @Override
        protected List<Measure<? super PageView, ?>> measures() {
            return List.of(VIEWS, VISITORS);
        }

        @Override
        protected PageHour row(Row<String> row) {
            return new PageHour(row.window().start(), row.key(), row.get(VIEWS), row.get(VISITORS));
        }
    }
}
