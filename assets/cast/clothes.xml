<!--
  Outfits, about the point between the hips. The neck's base is at y = -235.
  `sleeve` and `leg` are the shares of a limb that cloth covers.
-->
<parts>
  <defs>
    <path id="torso" half="" d="M0,-238 C30,-238 54,-234 72,-222 C92,-208 92,-180 89,-150 C86,-100 88,-50 91,-8 Q92,12 70,14 L0,18"/>
    <path id="fitted" half="" d="M0,-238 C30,-238 54,-234 72,-222 C92,-208 92,-180 89,-150 C86,-100 84,-60 85,-22 L0,-18"/>
    <path id="hips" half="" d="M0,-40 L85,-40 C87,-10 86,10 84,34 Q40,60 0,56"/>
    <rect id="neck" x="-31" y="-290" w="62" h="80" rx="24"/>
    <path id="crew" half="" d="M0,-244 L33,-244 C33,-216 18,-206 0,-206"/>
    <path id="vee" half="" d="M0,-244 L34,-244 Q26,-210 0,-192"/>
    <path id="collar" d="M0,-196 L30,-246 Q46,-240 52,-226 Q46,-196 30,-180Z"/>
  </defs>
  <part name="t-shirt" sleeve="0.4" sleeves="top" leg="1" legs="bottom">
    <g layer="body">
      <use href="hips" fill="bottom"/>
      <use href="neck" fill="skin-1"/>
      <use href="torso" fill="top" shade="16">
        <g depth="1">
          <use href="crew" fill="skin-1" stroke="top-2" width="11"/>
          <ellipse cx="0" cy="-118" rx="41" ry="41" fill="top+3"/>
          <path d="M8,-150 L-20,-112 L-3,-112 L-8,-86 L20,-125 L3,-125Z" fill="top-1"/>
        </g>
      </use>
    </g>
  </part>
  <part name="shirt" sleeve="0.68" sleeves="top" cuffs="top+2" leg="1" legs="bottom">
    <g layer="body">
      <use href="hips" fill="bottom"/>
      <use href="neck" fill="skin-1"/>
      <use href="fitted" fill="top" shade="16">
        <g depth="1">
          <path d="M0,-200 L0,-10" stroke="top-1" width="17"/>
          <path d="M0,-164 v0.1 M0,-116 v0.1 M0,-68 v0.1" stroke="#fffaf2" width="9"/>
          <path d="M28,-156 h36 v28 q-18,14 -36,0Z" fill="top-1"/>
        </g>
      </use>
      <rect x="-87" y="-28" w="174" h="20" rx="6" fill="#4a3430"/>
      <g depth="1">
        <rect x="-15" y="-30" w="30" h="24" rx="6" fill="#f2c14e"/>
        <use href="vee" fill="skin-1"/>
        <use href="collar" mirror="" fill="top+3"/>
      </g>
    </g>
  </part>
  <part name="sweater" sleeve="0.95" sleeves="top" cuffs="top-2" leg="1" legs="bottom">
    <g layer="body">
      <use href="hips" fill="bottom"/>
      <use href="neck" fill="skin-1"/>
      <use href="torso" fill="top" shade="16">
        <path d="M-100,-150 Q0,-134 100,-150 L100,-100 Q0,-84 -100,-100Z" fill="#fff4e2"/>
        <path depth="1" d="M-96,-134 l16,18 l16,-14 l16,18 l16,-15 l16,17 l16,-16 l16,16 l16,-17 l16,15 l16,-18 l16,14 l16,-18" stroke="accent" width="7"/>
        <path d="M-100,-2 Q0,14 100,-2" stroke="top-2" width="26"/>
        <use href="crew" depth="1" fill="skin-1"/>
      </use>
      <path depth="0.9" mirror="" fill="#fffaf2" d="M0,-208 Q22,-220 30,-244 Q50,-240 54,-222 C52,-190 14,-180 0,-208Z"/>
    </g>
  </part>
  <part name="hoodie" sleeve="0.95" sleeves="top" cuffs="top-2" leg="1" legs="bottom">
    <g layer="body">
      <use href="hips" fill="bottom"/>
      <rect x="-84" y="-272" w="168" h="76" rx="38" fill="top-2"/>
      <use href="neck" fill="skin-1"/>
      <use href="torso" fill="top" shade="16">
        <path d="M-100,0 Q0,16 100,0" stroke="top-2" width="22"/>
        <path depth="1" half="" d="M0,-90 L38,-90 Q44,-60 60,-50 L58,-24 L0,-20" fill="top-1"/>
      </use>
      <g depth="0.9">
        <use href="vee" fill="skin-1"/>
        <path mirror="" swing="20 -196 0.5" d="M20,-196 Q25,-166 22,-136" stroke="#fffaf2" width="7"/>
        <path mirror="" fill="top+1" shade="5" d="M-2,-200 Q26,-216 34,-252 C60,-262 84,-250 82,-228 C76,-200 30,-182 -2,-186Z"/>
      </g>
    </g>
  </part>
  <part name="jacket" sleeve="0.95" sleeves="top" cuffs="top+2" leg="1" legs="bottom">
    <g layer="body">
      <use href="hips" fill="bottom"/>
      <use href="neck" fill="skin-1"/>
      <use href="torso" fill="top" shade="16">
        <g depth="1">
          <path half="" d="M0,-240 L36,-240 Q30,-120 38,20 L0,20" fill="#fff6e8"/>
          <path d="M-33,-150 h66 M-33,-116 h66 M-33,-82 h66" stroke="accent" width="11"/>
          <rect x="-38" y="-24" w="76" h="50" fill="bottom"/>
          <use href="crew" fill="skin-1"/>
          <path mirror="" d="M38,-230 Q32,-120 40,20 M58,-70 L68,-40" stroke="top-2" width="8"/>
        </g>
      </use>
      <path depth="0.9" mirror="" fill="top+2" d="M31,-248 Q54,-242 68,-218 L56,-198 L64,-186 L33,-150 Q28,-200 31,-248Z"/>
    </g>
  </part>
  <part name="suit" sleeve="0.95" sleeves="bottom" cuffs="#fffaf2" leg="1" legs="bottom-1">
    <g layer="body">
      <use href="hips" fill="bottom-1"/>
      <use href="neck" fill="skin-1"/>
      <use href="torso" fill="bottom" shade="16">
        <g depth="1">
          <path half="" d="M0,-240 L40,-240 Q30,-150 0,-86" fill="#fffaf2"/>
          <use href="vee" fill="skin-1"/>
          <path half="" d="M0,-200 L12,-196 L7,-178 L16,-116 L0,-88" fill="top"/>
          <path mirror="" d="M38,-240 L64,-204 L50,-190 L58,-176 Q34,-120 0,-80 Q28,-150 38,-240Z" fill="bottom+1"/>
          <path d="M0,-80 L0,-14 L-14,20 M0,-14 L14,20 M-66,-40 h28 M38,-40 h28" stroke="bottom-2" width="5"/>
          <path d="M10,-64 v0.1 M10,-34 v0.1" stroke="#f2c14e" width="10"/>
        </g>
      </use>
      <path depth="1" mirror="" fill="#ffffff" d="M0,-198 L30,-244 L42,-234 L24,-184Z"/>
    </g>
  </part>
  <part name="dress" sleeve="0.3" sleeves="top" leg="0" legs="skin">
    <g layer="body">
      <use href="neck" fill="skin-1"/>
      <path half="" swing="0 -70 0.08" fill="top" shade="18" d="M0,-80 L72,-80 C98,-30 118,40 126,92 Q122,106 100,110 Q50,122 0,122">
        <path d="M-130,84 Q0,122 130,84" stroke="#fff4e2" width="10"/>
        <path depth="0.8" stroke="top+3" width="13" d="M-52,-20 v0.1 M0,-28 v0.1 M52,-20 v0.1 M-82,22 v0.1 M-28,20 v0.1 M28,20 v0.1 M82,22 v0.1 M-58,62 v0.1 M0,66 v0.1 M58,62 v0.1"/>
      </path>
      <path half="" fill="top" shade="14" d="M0,-238 C30,-238 54,-234 72,-222 C92,-208 90,-180 86,-150 Q80,-110 72,-72 L0,-68">
        <path depth="1" half="" d="M0,-244 L42,-244 C44,-206 24,-190 0,-190" fill="skin-1" stroke="#fff4e2" width="9"/>
      </path>
      <path d="M-68,-76 Q0,-64 68,-76" stroke="accent" width="20"/>
    </g>
  </part>
  <part name="cardigan" sleeve="0.95" sleeves="top" cuffs="top-2" leg="1" legs="bottom">
    <g layer="body">
      <use href="hips" fill="bottom"/>
      <use href="neck" fill="skin-1"/>
      <use href="torso" fill="top" shade="16">
        <path d="M-100,0 Q0,16 100,0" stroke="top-2" width="20"/>
        <g depth="1">
          <path half="" d="M0,-246 L46,-246 Q36,-160 0,-118" fill="#fff4e2" stroke="top-2" width="13"/>
          <path d="M0,-118 L0,20" stroke="top-2" width="19"/>
          <path d="M0,-98 v0.1 M0,-62 v0.1 M0,-26 v0.1" stroke="#f7dc9a" width="11"/>
          <path mirror="" d="M30,-66 h40 v26 q0,10 -10,10 h-20 q-10,0 -10,-10Z" fill="top-1"/>
          <use href="vee" fill="skin-1"/>
        </g>
      </use>
      <use href="collar" depth="1" mirror="" fill="#ffffff"/>
    </g>
  </part>
  <part name="overalls" sleeve="0.4" sleeves="top" leg="0.62" legs="#3f74c4">
    <g layer="body">
      <use href="neck" fill="skin-1"/>
      <use href="hips" fill="#3f74c4"/>
      <use href="torso" fill="top" shade="14">
        <path d="M-100,-186 h200 M-100,-146 h200 M-100,-106 h200" stroke="top+3" width="14"/>
        <g depth="1">
          <use href="crew" fill="skin-1" stroke="top-2" width="10"/>
          <path half="" d="M0,-156 L54,-156 C54,-100 66,-76 100,-68 L100,30 L0,30" fill="#3f74c4"/>
          <path mirror="" d="M42,-150 L52,-240" stroke="#3563ad" width="21"/>
          <path mirror="" d="M41,-142 v0.1" stroke="#f7cf55" width="17"/>
          <path d="M-26,-112 h52 v24 q0,20 -26,20 q-26,0 -26,-20Z" fill="#5d90da"/>
        </g>
      </use>
    </g>
  </part>
  <part name="lab-coat" sleeve="0.95" sleeves="#f6f7fb" cuffs="#d8dbea" leg="1" legs="bottom">
    <g layer="body">
      <use href="neck" fill="skin-1"/>
      <path half="" fill="#f6f7fb" shade="16" d="M0,-238 C30,-238 54,-234 72,-222 C92,-208 92,-180 90,-150 C90,-70 98,20 104,84 Q104,98 88,100 L0,102">
        <g depth="1">
          <path half="" d="M0,-240 L36,-240 Q20,-120 26,-10 L0,-10" fill="top"/>
          <path half="" d="M0,-14 L26,-14 L36,110 L0,110" fill="bottom"/>
          <use href="crew" fill="skin-1"/>
          <path d="M56,-140 v-20" stroke="accent" width="7"/>
          <path d="M44,-142 h32 v28 h-32Z M46,-10 h40 v40 h-40Z M-86,-10 h40 v40 h-40Z" fill="#dfe2ef"/>
        </g>
      </path>
      <path depth="0.9" mirror="" fill="#d8dbea" d="M31,-248 Q54,-242 66,-216 L52,-200 L58,-186 L24,-124 Q24,-200 31,-248Z"/>
    </g>
  </part>
  <part name="spacesuit" sleeve="0.95" sleeves="#eef0fa" cuffs="top" leg="1" legs="#e2e4f3">
    <g layer="body">
      <use href="hips" fill="#e2e4f3"/>
      <use href="neck" fill="skin-1"/>
      <use href="torso" fill="#eef0fa" shade="16">
        <path half="" d="M0,-250 L100,-250 L100,-196 L0,-150" fill="top" depth="0.7"/>
        <path d="M-100,-18 Q0,-4 100,-18" stroke="#4a4f78" width="26"/>
        <g depth="1">
          <ellipse cx="0" cy="-12" rx="21" ry="21" fill="#f7cf55"/>
          <rect x="-40" y="-128" w="80" h="60" rx="14" fill="#4a4f78"/>
          <path d="M-20,-110 v0.1" stroke="#ff6b6b" width="14"/>
          <path d="M0,-110 v0.1" stroke="#f7cf55" width="14"/>
          <path d="M20,-110 v0.1 M-20,-86 h40" stroke="#6fe7d2" width="11"/>
        </g>
      </use>
      <rect x="-62" y="-250" w="124" h="34" rx="17" fill="#c5c9e2" shade="5"/>
    </g>
  </part>

  <!-- What a look wears where the script names no outfit. -->
  <part name="fur" sleeve="0" sleeves="skin" leg="0" legs="skin">
    <g layer="body">
      <use href="neck" fill="skin-1"/>
      <path half="" fill="skin" shade="16" d="M0,-242 C40,-242 76,-232 86,-190 C94,-140 106,-80 102,-24 C100,34 56,56 0,56">
        <ellipse depth="1" cx="0" cy="-66" rx="62" ry="100" fill="cream"/>
      </path>
      <path d="M-54,-230 Q0,-196 54,-230" stroke="top" width="24"/>
      <g depth="1" swing="0 -208 0.6">
        <ellipse cx="0" cy="-186" rx="18" ry="19" fill="#f9cb45" shade="5"/>
        <ellipse cx="-6" cy="-192" rx="4.5" ry="4.5" fill="#ffffff" opacity="0.8"/>
      </g>
    </g>
  </part>
  <part name="chassis" sleeve="0" sleeves="skin" leg="0" legs="skin">
    <g layer="body">
      <rect x="-30" y="-290" w="60" h="80" fill="skin-4"/>
      <path d="M-30,-244 h60" stroke="skin-2" width="9"/>
      <rect x="-68" y="-30" w="136" h="70" rx="30" fill="skin-3"/>
      <path half="" fill="skin" shade="16" d="M0,-234 L52,-234 Q98,-234 96,-186 L88,-50 Q86,-6 44,-6 L0,-6">
        <path d="M-100,-40 h200" stroke="top" width="20"/>
        <g depth="1">
          <rect x="-52" y="-192" w="104" h="84" rx="22" fill="#1c2545"/>
          <path d="M-36,-150 h16 l9,-22 l16,44 l10,-22 h21" stroke="eyes" width="7"/>
          <path d="M-28,-82 v0.1" stroke="top" width="18"/>
          <path d="M0,-82 v0.1" stroke="#f7cf55" width="18"/>
          <path d="M28,-82 v0.1" stroke="skin-3" width="18"/>
        </g>
      </path>
    </g>
  </part>
</parts>
