% Alternative questions. See ../interrogative.grs for the names and the idioms.
%
% Writing does not show whether "or" offers a choice or is inclusive, so these rules take only the likely cases, and
% the rest count as polar. Next$, the word after "or", decides. A verb starts a second verb phrase, which is mostly
% inclusive (Do you smoke or drink?), and "or something" is a hedge. Anything else starts a second clause, a second
% predicate of "be", or "or not".

rule alternative (settings from "../interrogative_settings.tsv", wh from "../interrogative_wh.tsv",
    marks from "../interrogative_marks.tsv") {
  % Shall we walk, or shall we take the bus? Is it red or blue? Tea or coffee?
  pattern {
    _anchor_ -[conj]-> Choice; Choice -[cc]-> Or; Or [lemma=or]; Or < Next$;
    Next$ [upos<>VERB, lemma<>any|anything|some|something|what|whatever|so|other|otherwise|even|maybe];
    _anchor_ ->> Mark; Mark [form=marks.form];
    link: Governor$ -> First$; link.label = settings.relation; First$ ->> _anchor_
  }
  without { First$ ->> Upper$; Upper$ -[^conj|parataxis]-> Lower$; Lower$ ->> _anchor_ }
  without { Reporter$ -[ccomp|acl]-> Quotation$; Quotation$ ->> Governor$; Governor$ -[parataxis]-> First$ }
  without { _anchor_ -[conj]-> Earlier; Earlier -[cc]-> EarlierOr; EarlierOr [lemma=or]; Earlier << Choice }
  without { _anchor_.lemma = wh.lemma }
  without {
    _anchor_ -[1=nsubj|obj|iobj|obl|advmod|det|amod|nmod|xcomp|ccomp|mark|dep|aux]-> Phrase$; Phrase$ ->> Wh$;
    Wh$ [lemma=wh.lemma, PronType=Int]; Wh$ << _anchor_
  }
  without { _anchor_ -[mark]-> Marker; Marker [lemma=if|whether]; * -[^root]-> _anchor_ }
  % "Any questions or comments?" expects yes or no.
  without { * -[root]-> _anchor_; _anchor_ -[det]-> Any; Any [lemma=any]; Choice [upos=NOUN] }
  commands {
    _anchor_.Cxn = "Interrogative-Alternative-" + settings.setting;
    _anchor_.CxnElt = "Clause"; _anchor_.CxnElt = "Choice1"; Choice.CxnElt = "Choice2"
  }
}

rule alternative_phrases (settings from "../interrogative_settings.tsv", wh from "../interrogative_wh.tsv",
    marks from "../interrogative_marks.tsv") { % Do you want tea or coffee? Is oak or ash harder?
  pattern {
    % Joined arguments are a choice with a verb of preference or a comparative; otherwise they are mostly inclusive.
    _anchor_ [lemma=want|prefer|like|choose]|[Degree=Cmp|Sup]; _anchor_ -[nsubj|obj|xcomp]-> Choice1$;
    Choice1$ -[conj]-> Choice2; Choice2 -[cc]-> Or; Or [lemma=or]; Or < Next$;
    Next$ [lemma<>any|anything|some|something|what|whatever|so|other|otherwise|even|maybe];
    _anchor_ -[aux|cop]-> Aux; _anchor_ -[1=nsubj]-> Subject$; Aux << Subject$;
    _anchor_ -> Mark; Mark [form=marks.form];
    link: Governor$ -> First$; link.label = settings.relation; First$ ->> _anchor_
  }
  without { First$ ->> Upper$; Upper$ -[^conj|parataxis]-> Lower$; Lower$ ->> _anchor_ }
  without { Reporter$ -[ccomp|acl]-> Quotation$; Quotation$ ->> Governor$; Governor$ -[parataxis]-> First$ }
  without { Choice1$ -[conj]-> Earlier; Earlier -[cc]-> EarlierOr; EarlierOr [lemma=or]; EarlierOr << Or }
  without { _anchor_ -[conj]-> Clause; Clause -[cc]-> ClauseOr; ClauseOr [lemma=or]; Clause -[1=nsubj]-> * }
  without { _anchor_.lemma = wh.lemma }
  without {
    _anchor_ -[1=nsubj|obj|iobj|obl|advmod|det|amod|nmod|xcomp|ccomp|mark|dep|aux]-> Phrase$; Phrase$ ->> Wh$;
    Wh$ [lemma=wh.lemma, PronType=Int]; Wh$ << _anchor_
  }
  commands {
    _anchor_.Cxn = "Interrogative-Alternative-" + settings.setting;
    _anchor_.CxnElt = "Clause"; Choice1$.CxnElt = "Choice1"; Choice2.CxnElt = "Choice2"
  }
}

rule alternative_complement { % I forget whether it is red or blue.
  pattern {
    * -[1=ccomp|csubj|xcomp]-> _anchor_; _anchor_ -[mark]-> Marker; Marker [lemma=if|whether];
    _anchor_ -[conj]-> Choice; Choice -[cc]-> Or; Or [lemma=or]; Or < Next$;
    Next$ [upos<>VERB, lemma<>any|anything|some|something|what|whatever|so|other|otherwise|even|maybe]
  }
  without { _anchor_ -[conj]-> Earlier; Earlier -[cc]-> EarlierOr; EarlierOr [lemma=or]; Earlier << Choice }
  commands {
    _anchor_.Cxn = "Interrogative-Alternative-Indirect";
    _anchor_.CxnElt = "Clause"; _anchor_.CxnElt = "Choice1"; Choice.CxnElt = "Choice2"
  }
}

rule alternative_after_preposition (prepositions from "../interrogative_prepositions.tsv") {
  % We argued about whether it was red or blue.
  pattern {
    _anchor_ -[mark]-> Marker; Marker [lemma=if|whether];
    _anchor_ -[mark|case|cop]-> Before; Before [lemma=prepositions.lemma]; Before < Marker;
    _anchor_ -[conj]-> Choice; Choice -[cc]-> Or; Or [lemma=or]; Or < Next$;
    Next$ [upos<>VERB, lemma<>any|anything|some|something|what|whatever|so|other|otherwise|even|maybe]
  }
  without { Before.lemma = "be"; Marker [lemma=if] }
  without { _anchor_ -[conj]-> Earlier; Earlier -[cc]-> EarlierOr; EarlierOr [lemma=or]; Earlier << Choice }
  commands {
    _anchor_.Cxn = "Interrogative-Alternative-Indirect";
    _anchor_.CxnElt = "Clause"; _anchor_.CxnElt = "Choice1"; Choice.CxnElt = "Choice2"
  }
}
